// The canvas and its two cameras, and the way between the screen and the world.
import type { Vec3 } from 'byway';
import {
  Box3,
  MOUSE,
  OrthographicCamera,
  PerspectiveCamera,
  Plane,
  type Ray,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

export type Pixel = [x: number, y: number];

const FIELD_OF_VIEW = 32;
// The cards cover the left of the canvas, so the middle of the view lies to the right by half of this many pixels.
const INSET = 170;
const FIRST_DIRECTION = new Vector3(0.22, 0.8, 0.9).normalize();
// Not quite straight down, so that +Z is at the bottom.
const TOP_DIRECTION = new Vector3(0, 1, 1e-6);

export class Stage {
  readonly scene = new Scene();
  readonly renderer: WebGLRenderer;
  readonly controls: OrbitControls<PerspectiveCamera | OrthographicCamera>;
  readonly bounds = new Box3(new Vector3(-10, 0, -10), new Vector3(10, 0, 10));
  /** The part of those that `fit` shows. */
  focus = this.bounds.clone();
  /** Nothing above this height is drawn or picked. */
  cut = Infinity;
  readonly #perspective = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #top = new OrthographicCamera();

  constructor(
    readonly canvas: HTMLCanvasElement,
    onChange: () => void,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = this.renderer.localClippingEnabled = true;
    this.controls = new OrbitControls(this.#perspective, canvas);
    this.controls.zoomToCursor = true;
    this.controls.screenSpacePanning = false;
    this.controls.addEventListener('change', onChange);
    canvas.addEventListener('webglcontextrestored', onChange);
    new ResizeObserver(onChange).observe(canvas);
    this.setTop(false);
  }

  get isTop(): boolean {
    return this.controls.object === this.#top;
  }

  get span(): number {
    return Math.max(this.bounds.getSize(new Vector3()).length(), 1e-3);
  }

  setTop(isTop: boolean): void {
    this.controls.object = isTop ? this.#top : this.#perspective;
    this.controls.enableRotate = !isTop;
    this.controls.mouseButtons = { LEFT: isTop ? MOUSE.PAN : MOUSE.ROTATE, MIDDLE: MOUSE.PAN, RIGHT: MOUSE.PAN };
    this.fit();
  }

  /** Brings all of a box into view. */
  fit(box = this.focus): void {
    const camera = this.controls.object;
    const center = box.getCenter(this.controls.target);
    const size = box.getSize(new Vector3());
    const [width, height] = this.#resize();
    const aspect = Math.max(width - INSET, width / 2) / height;
    this.#top.zoom = 1 / (0.56 * Math.max(size.z, size.x / aspect, 1e-3));
    camera.position.copy(center).add(this.isTop ? TOP_DIRECTION : FIRST_DIRECTION);
    camera.lookAt(center);
    const slope = Math.tan((FIELD_OF_VIEW * Math.PI) / 360) / 0.99;
    const inverse = camera.quaternion.clone().invert();
    let distance = this.isTop ? 2 * this.span : 0;
    for (let i = 0; i < 8 && !this.isTop; i++) {
      const corner = new Vector3((i & 1) - 0.5, ((i >> 1) & 1) - 0.5, (i >> 2) - 0.5)
        .multiply(size)
        .applyQuaternion(inverse);
      distance = Math.max(distance, corner.z + Math.max(Math.abs(corner.y), Math.abs(corner.x) / aspect) / slope);
    }
    camera.position
      .sub(center)
      .setLength(distance || 1)
      .add(center);
    this.controls.update();
    this.#prepare();
  }

  #resize(): [width: number, height: number] {
    const [width, height] = [Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1)];
    const ratio = Math.min(devicePixelRatio, 2);
    if (this.canvas.width !== Math.floor(width * ratio) || this.canvas.height !== Math.floor(height * ratio)) {
      this.renderer.setDrawingBufferSize(width, height, ratio);
    }
    return [width, height];
  }

  #prepare(): void {
    const camera = this.controls.object;
    const [width, height] = this.#resize();
    const aspect = width / height;
    const distance = this.controls.getDistance();
    Object.assign(this.#perspective, { aspect, near: distance / 50 });
    Object.assign(this.#top, { left: -aspect, right: aspect, near: 0 });
    camera.far = 2 * distance + 6 * this.span;
    camera.setViewOffset(width, height, -INSET / 2, 0, width, height);
    camera.updateMatrixWorld();
  }

  render(): void {
    this.#prepare();
    this.renderer.clippingPlanes = this.cut === Infinity ? [] : [new Plane(new Vector3(0, -1, 0), this.cut)];
    this.renderer.render(this.scene, this.controls.object);
  }

  /** What lies under a pixel of the page, from the cut downwards. */
  rayAt([x, y]: Pixel): Ray {
    const box = this.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (x - box.left)) / box.width - 1, 1 - (2 * (y - box.top)) / box.height),
      this.controls.object,
    );
    const { ray } = caster;
    if (ray.origin.y > this.cut && ray.direction.y < 0) ray.recast((this.cut - ray.origin.y) / ray.direction.y);
    return ray;
  }

  /** NaN for a point that is cut away, or behind the camera. */
  pixelOf(point: Vec3): Pixel {
    const box = this.canvas.getBoundingClientRect();
    const { x, y, z } = new Vector3(...point).project(this.controls.object);
    if (point[1] > this.cut || Math.abs(z) > 1) return [NaN, NaN];
    return [box.left + ((x + 1) * box.width) / 2, box.top + ((1 - y) * box.height) / 2];
  }

  /** The length that one pixel covers at a point. */
  pixelSize(point: Vec3): number {
    const away = this.#perspective.position.distanceTo(new Vector3(...point));
    const half = this.isTop ? 1 / this.#top.zoom : away * Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
    return (2 * half) / Math.max(this.canvas.clientHeight, 1);
  }
}
